"""The thresholds that the searches in floats share. They steer a search, and no proof rests on them."""

from fractions import Fraction

from bellmanlab.arithmetic.floating import EPSILON

NEARLY_ONE = 1 - Fraction(1, 10**7)  # the discount whose optimal policy is a first guess where there is no discount
LEAST_GAIN = 16 * EPSILON  # relative to the numbers compared: a smaller one may be nothing but rounding
SOLVE_NOISE = 1024 * EPSILON  # likewise, for numbers that come from a linear solve
LEAST_PROGRESS = 10  # bits by which the largest advantage must fall for floats to be asked again
