predicate engine_connected(array[int] of var bool: chosen, array[int] of int: from,
  array[int] of int: to);

% Each edge is a vertex between its two ends.
predicate fzn_connected(array[int] of $$N: from, array[int] of $$N: to,
  array[$$N] of var bool: ns, array[int] of var bool: es) =
  let { array[int] of int: edges = [length(ns) + e | e in 1..length(es)] } in
  exists(ns) /\
  forall(e in index_set(es))(es[e] -> ns[from[e]] /\ ns[to[e]]) /\
  engine_connected(array1d(ns) ++ es, edges ++ edges,
    [end - min(index_set(ns)) + 1 | end in from ++ to]);
