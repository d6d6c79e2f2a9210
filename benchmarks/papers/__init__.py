"""The experiments of Sineva and of Yoshida et al., and the best system, set against them."""
