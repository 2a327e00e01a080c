module rate_limit {
  pure val CAPACITY = 3

  var tokens: int
  var refused: int

  action init = all { tokens' = CAPACITY, refused' = 0 }

  action request = {
    nondet cost = 1.to(CAPACITY).oneOf()
    if (cost <= tokens) all { tokens' = tokens - cost, refused' = refused }
    else all { tokens' = tokens, refused' = refused + 1 }
  }

  action refill = all { tokens' = if (tokens < CAPACITY) tokens + 1 else tokens, refused' = refused }

  action step = any { request, refill }

  // US-1: The bucket is never overdrawn and never overfull.
  val within_capacity = 0 <= tokens and tokens <= CAPACITY
}
