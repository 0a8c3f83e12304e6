include "fzn_dtree_enum.mzn";

% A path is a tree from its start, and a tree from its end against the edges.
predicate fzn_dpath(array[int] of $$N: from, array[int] of $$N: to, var $$N: s, var $$N: t,
  array[$$N] of var bool: ns, array[int] of var bool: es) =
  fzn_dtree(from, to, s, ns, es) /\ fzn_dtree(to, from, t, ns, es);
