select distinct
    lower(trim(mnemonic)) as mnemonic,
    replace(lower(trim(meaning)), ' ', '_') as meaning
from {{ ref('drilling_mnemonics') }}
where trim(mnemonic) <> ''
