package board

// Rows names some views and items.
type Rows struct {
	Views []ViewID `json:"views,omitempty"`
	Items []ItemID `json:"items,omitempty"`
}

// Empty reports whether it names none.
func (r Rows) Empty() bool { return len(r.Views)+len(r.Items) == 0 }

// Add adds the view or the item that a text is the id of. Any other text adds nothing.
func (r *Rows) Add(id string) {
	if row := RowNamed(id); row.View != 0 {
		r.Views = append(r.Views, row.View)
	} else if row.Item != 0 {
		r.Items = append(r.Items, row.Item)
	}
}

// IDs returns their ids as they are written.
func (r Rows) IDs() (ids []string) {
	for _, id := range r.Views {
		ids = append(ids, id.String())
	}
	for _, id := range r.Items {
		ids = append(ids, id.String())
	}
	return ids
}

// Census counts what is stored, live or not.
type Census struct {
	Views         int `json:"views"`
	ArchivedViews int `json:"archived_views"`
	Items         int `json:"items"`
	ArchivedItems int `json:"archived_items"`
	Messages      int `json:"messages"`
	Events        int `json:"events"`
	// Kept are the rows whose worktree or branch was kept.
	Kept Rows `json:"kept"`
}
