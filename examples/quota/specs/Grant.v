(* What a caller gets: as much as it asked for, until nothing is left. *)
Fixpoint grant (asked spare : nat) : nat :=
  match asked, spare with
  | S asked', S spare' => S (grant asked' spare')
  | _, _ => 0
  end.
