"""Controls, computations and whole views that several labs share. Those in `labs.helpers` are public.

A lab that is built from them follows three conventions:

- Its parsed controls travel in one frozen dataclass, `Settings`, and each view is a function of that.
- A result that does not exist is a `NotApplicable` with the reason. `no_result.why_not` turns one into a view.
- A choice between fractions and floats is offered by `controls.ARITHMETIC`.
"""
