// IF NOT EXISTS does nothing, in silence, when another constraint has the name.
SHOW CONSTRAINTS YIELD type, labelsOrTypes, properties
WHERE labelsOrTypes = ['Entity'] AND properties = ['id']
  AND (type CONTAINS 'UNIQUENESS' OR type = 'NODE_KEY')
RETURN count(*) > 0 AS present
