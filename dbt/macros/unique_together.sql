{% test unique_together(model, columns) %}

select {{ columns | join(', ') }}
from {{ model }}
group by {{ columns | join(', ') }}
having count() > 1
-- Reading in the table's order keeps memory flat.
settings optimize_aggregation_in_order = 1

{% endtest %}
