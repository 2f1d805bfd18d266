package board

// Updating is how far the latest update of a view or an item has got.
type Updating struct {
	UnderWay bool `json:"under_way,omitempty"`
	// Epoch tells its job from those of earlier ones.
	Epoch int `json:"epoch,omitempty"`
}
