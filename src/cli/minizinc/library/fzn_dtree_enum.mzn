include "fzn_connected.mzn";

% One chosen edge enters each chosen vertex but the root, so all edges lead away from it.
predicate fzn_dtree(array[int] of $$N: from, array[int] of $$N: to, var $$N: r,
  array[$$N] of var bool: ns, array[int] of var bool: es) =
  ns[r] /\ fzn_connected(from, to, ns, es) /\
  forall(n in index_set(ns))(
    sum(e in index_set(es) where to[e] = n)(es[e]) + bool2int(r = n) = bool2int(ns[n]));
