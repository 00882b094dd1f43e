// $literals: the properties that may be read, by label. $excluded: types that are no facts.
MATCH (meta:KbgraphMeta)
SET meta.excluded = $excluded,
    meta.literals = reduce(all = [], label IN keys($literals) | all + [key IN $literals[label] | label + '.' + key])
