include "fzn_connected.mzn";

predicate fzn_reachable(array[int] of $$N: from, array[int] of $$N: to, var $$N: r,
  array[$$N] of var bool: ns, array[int] of var bool: es) =
  ns[r] /\ fzn_connected(from, to, ns, es);
