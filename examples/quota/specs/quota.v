Require Import Grant.

(* US-1: A caller never gets more than is left. *)
Theorem within_quota : forall asked spare, grant asked spare <= spare.
Proof.
  induction asked as [|asked IH]; intros [|spare]; simpl; auto using le_0_n, le_n_S.
Qed.

(* US-2: A caller gets all that it asks for while there is enough. *)
Definition served_in_full : Prop :=
  forall asked spare, asked <= spare -> grant asked spare = asked.

Theorem served_in_full_holds : served_in_full.
Proof.
  intros asked; induction asked as [|asked IH]; intros [|spare] enough; simpl; auto.
  - inversion enough.
  - f_equal. apply IH, le_S_n, enough.
Qed.
