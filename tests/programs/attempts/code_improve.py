import numpy as np

from bellmanlab import evaluate


def with_the_engine(model, gamma, policy):
    visited = [policy]
    for _ in range(30):
        q, new = evaluate(model, gamma, policy).q, dict(policy)
        for s in policy:
            if q[s][policy[s]] < max(q[s].values()):
                new[s] = max(q[s], key=q[s].get)
        if new == policy:
            break
        visited.append(policy := new)
    return visited


def as_a_generator(model, gamma, policy):
    previous = None
    while policy != previous:
        yield policy
        q, previous = evaluate(model, gamma, policy).q, policy
        policy = {s: max([a, *q[s]], key=q[s].get) for s, a in policy.items()}


def with_a_linear_solve(model, gamma, policy):
    place, gamma, visited = {s: index for index, s in enumerate(model.states)}, float(gamma), []
    while policy not in visited:
        visited.append(policy)
        system, rewards = np.eye(len(place)), np.zeros(len(place))
        for s, a in policy.items():
            for t, p, r in model.outcomes(s, a):
                system[place[s], place[t]] -= gamma * p
                rewards[place[s]] += p * r
        values, policy = np.linalg.solve(system, rewards), dict(policy)
        for s in policy:
            actions = model.actions(s)
            q = np.array([sum(p * (r + gamma * values[place[t]]) for t, p, r in model.outcomes(s, a)) for a in actions])
            best = np.isclose(q, q.max())
            if not best[actions.index(policy[s])]:
                policy[s] = actions[best.argmax()]
    return visited


SLIPS = [
    ("< max(", "<= max("),
    ("max(q[s], key=q[s].get)", "max(reversed(q[s]), key=q[s].get)"),
    ("max(q[s], key=q[s].get)", "next(a for a in q[s] if q[s][a] > q[s][policy[s]])"),
    ("key=q[s].get)", "key=q[s].get); break"),
    ("range(30)", "range(1)"),
    ("range(30)", "range(2)"),
    ("visited = [policy]", "visited = []"),
    ("return visited", "return [*visited, policy]"),
    ("evaluate(model, gamma, policy)", "evaluate(model, gamma, visited[0])"),
    ("dict(policy)", "policy"),
]
