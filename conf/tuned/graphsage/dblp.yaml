# @package _global_
# The view with the best validation score.
view: APCPA
