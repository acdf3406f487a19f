{% test unique_together(model, columns) %}

select {{ columns | join(', ') }}
from {{ tested_rows(model) }}
group by {{ columns | join(', ') }}
having count() > 1

{% endtest %}
