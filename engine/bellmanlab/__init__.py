"""Bellman Lab: Markov decision processes, solved exactly and certified."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bellmanlab.analysis.milestones import first_rounds as first_rounds
    from bellmanlab.analysis.milestones import rounds_to_shrink as rounds_to_shrink
    from bellmanlab.analysis.perturbed import drift_bound as drift_bound
    from bellmanlab.analysis.perturbed import error_pattern as error_pattern
    from bellmanlab.analysis.perturbed import offset_iteration as offset_iteration
    from bellmanlab.analysis.perturbed import perturbed_iteration as perturbed_iteration
    from bellmanlab.analysis.perturbed import perturbed_limit as perturbed_limit
    from bellmanlab.analysis.plane import value_plane as value_plane
    from bellmanlab.analysis.scan import scan_discounts as scan_discounts
    from bellmanlab.arithmetic.operator import bellman_operator as bellman_operator
    from bellmanlab.certificates.flow import check_flow as check_flow
    from bellmanlab.certificates.optimality import check_optimal as check_optimal
    from bellmanlab.errors import InputError as InputError
    from bellmanlab.model.formats.arrays import from_arrays as from_arrays
    from bellmanlab.model.formats.files import load as load
    from bellmanlab.model.formats.files import read_model as read_model
    from bellmanlab.model.formats.gymnasium import from_gymnasium as from_gymnasium
    from bellmanlab.model.formats.writers import to_csv as to_csv
    from bellmanlab.model.formats.writers import to_toml as to_toml
    from bellmanlab.model.grid import Grid as Grid
    from bellmanlab.model.mdp import MDP as MDP
    from bellmanlab.model.numbers import fraction_text as fraction_text
    from bellmanlab.model.numbers import parse_number as parse_number
    from bellmanlab.model.policy import Policy as Policy
    from bellmanlab.model.policy import as_policy as as_policy
    from bellmanlab.solvers.evaluation import Evaluation as Evaluation
    from bellmanlab.solvers.evaluation import Sweep as Sweep
    from bellmanlab.solvers.evaluation import evaluate as evaluate
    from bellmanlab.solvers.evaluation import evaluation_sweeps as evaluation_sweeps
    from bellmanlab.solvers.horizon import finite_horizon as finite_horizon
    from bellmanlab.solvers.lp.budget_curve import budget_curve as budget_curve
    from bellmanlab.solvers.lp.budgets import InfeasibleBudgetError as InfeasibleBudgetError
    from bellmanlab.solvers.lp.budgets import solve_budget as solve_budget
    from bellmanlab.solvers.lp.budgets import solve_lp as solve_lp
    from bellmanlab.solvers.lp.flow_solution import FlowSolution as FlowSolution
    from bellmanlab.solvers.lp.flows import deterministic_flows as deterministic_flows
    from bellmanlab.solvers.lp.flows import occupancy as occupancy
    from bellmanlab.solvers.lp.flows import policy_from_flow as policy_from_flow
    from bellmanlab.solvers.modified import modified_policy_iteration as modified_policy_iteration
    from bellmanlab.solvers.policy_iteration import Round as Round
    from bellmanlab.solvers.policy_iteration import policy_iteration as policy_iteration
    from bellmanlab.solvers.solve import Solution as Solution
    from bellmanlab.solvers.solve import solve as solve
    from bellmanlab.solvers.steps import Step as Step
    from bellmanlab.solvers.value_iteration import bellman_step as bellman_step
    from bellmanlab.solvers.value_iteration import value_iteration as value_iteration
    from bellmanlab.symbolic.formulas import crossing_formulas as crossing_formulas
    from bellmanlab.symbolic.formulas import policy_formulas as policy_formulas
    from bellmanlab.symbolic.polynomials import GAMMA as GAMMA
    from bellmanlab.symbolic.thresholds import optimal_ranges as optimal_ranges
    from bellmanlab.symbolic.thresholds import switch_points as switch_points

# A module is imported when one of its names is first used, which keeps start-up short in the browser and the shell.
_MODULE_OF = {
    "modified_policy_iteration": "solvers.modified",
    "finite_horizon": "solvers.horizon",
    "to_toml": "model.formats.writers",
    "to_csv": "model.formats.writers",
    "from_gymnasium": "model.formats.gymnasium",
    "from_arrays": "model.formats.arrays",
    "check_optimal": "certificates.optimality",
    "bellman_operator": "arithmetic.operator",
    "InputError": "errors",
    "load": "model.formats.files",
    "read_model": "model.formats.files",
    "Grid": "model.grid",
    "MDP": "model.mdp",
    "fraction_text": "model.numbers",
    "parse_number": "model.numbers",
    "Policy": "model.policy",
    "as_policy": "model.policy",
    "Evaluation": "solvers.evaluation",
    "Sweep": "solvers.evaluation",
    "evaluate": "solvers.evaluation",
    "evaluation_sweeps": "solvers.evaluation",
    "Round": "solvers.policy_iteration",
    "policy_iteration": "solvers.policy_iteration",
    "Solution": "solvers.solve",
    "solve": "solvers.solve",
    "Step": "solvers.steps",
    "bellman_step": "solvers.value_iteration",
    "value_iteration": "solvers.value_iteration",
    "first_rounds": "analysis.milestones",
    "rounds_to_shrink": "analysis.milestones",
    "drift_bound": "analysis.perturbed",
    "error_pattern": "analysis.perturbed",
    "offset_iteration": "analysis.perturbed",
    "perturbed_iteration": "analysis.perturbed",
    "perturbed_limit": "analysis.perturbed",
    "scan_discounts": "analysis.scan",
    "crossing_formulas": "symbolic.formulas",
    "policy_formulas": "symbolic.formulas",
    "GAMMA": "symbolic.polynomials",
    "optimal_ranges": "symbolic.thresholds",
    "switch_points": "symbolic.thresholds",
    "check_flow": "certificates.flow",
    "solve_lp": "solvers.lp.budgets",
    "solve_budget": "solvers.lp.budgets",
    "InfeasibleBudgetError": "solvers.lp.budgets",
    "FlowSolution": "solvers.lp.flow_solution",
    "budget_curve": "solvers.lp.budget_curve",
    "occupancy": "solvers.lp.flows",
    "deterministic_flows": "solvers.lp.flows",
    "policy_from_flow": "solvers.lp.flows",
    "value_plane": "analysis.plane",
}

if not TYPE_CHECKING:
    # A browser has no SymPy, and `import *` must work there too.
    __all__ = sorted(
        name for name, home in _MODULE_OF.items() if sys.platform != "emscripten" or "symbolic" not in home
    )

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'bellmanlab' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"bellmanlab.{_MODULE_OF[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return __all__
