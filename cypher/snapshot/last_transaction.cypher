// The number of the latest transaction that changed anything. Each one adds 1.
SHOW HOME DATABASE YIELD lastCommittedTxn
RETURN lastCommittedTxn AS number
