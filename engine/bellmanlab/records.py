from bellmanlab.solvers.records import Record as Record
from bellmanlab.solvers.records import fields as fields
from bellmanlab.solvers.records import solution_record as solution_record
