include "fzn_dtree_enum.mzn";

predicate fzn_dtree(int: N, int: E, array[int] of int: from, array[int] of int: to,
  var int: r, array[int] of var bool: ns, array[int] of var bool: es) =
  fzn_dtree(from, to, r, ns, es);
