"""The experiments of Sineva and of Yoshida et al., and the recipe that is set against them."""
