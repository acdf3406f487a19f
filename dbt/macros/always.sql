{# A row for which the condition is null passes, since null stands for unknown. #}
{% test always(model, condition) %}

select *
from {{ tested_rows(model) }}
where not ({{ condition }})

{% endtest %}
