package status

// StorageProblem says why storage is degraded, and is empty while it is ok. It may name a lobby, so
// it is for operators only.
func (b *Board) StorageProblem() string {
	if problem := b.storageProblem.Load(); problem != nil {
		return *problem
	}
	return ""
}

// SetStorageProblem is for the journal.
func (b *Board) SetStorageProblem(problem string) {
	if problem != b.StorageProblem() {
		b.storageProblem.Store(&problem)
	}
}

// StorageOK is false while any move is not being kept, or the database is known to be damaged.
func (b *Board) StorageOK() bool { return !b.StorageDegraded.Load() && b.StorageProblem() == "" }
