include "fzn_connected.mzn";

predicate fzn_tree(int: N, int: E, array[int] of int: from, array[int] of int: to,
  var int: r, array[int] of var bool: ns, array[int] of var bool: es) =
  ns[r] /\ fzn_connected(from, to, ns, es) /\ sum(es) = sum(ns) - 1;
