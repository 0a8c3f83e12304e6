include "fzn_value_precede_chain_int.mzn";

predicate fzn_seq_precede_chain_int(array[int] of var int: X) =
  forall(x in X)(x <= length(X)) /\
  fzn_value_precede_chain_int([value | value in 1..min(length(X), ub_array(X))], X);
