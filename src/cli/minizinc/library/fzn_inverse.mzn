predicate engine_inverse(array[int] of var int: f, array[int] of var int: g, int: f1, int: g1);

predicate fzn_inverse(array[int] of var int: f, array[int] of var int: invf) =
  if length(f) = 0 \/ length(invf) = 0 then length(f) = length(invf)
  else engine_inverse(f, invf, min(index_set(f)), min(index_set(invf))) endif;
