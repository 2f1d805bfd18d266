package store

// Files returns the path of each file that a stored message has.
func (s *Store) Files() (paths []string, err error) {
	err = s.reader.QueryRow(`SELECT json_group_array(value ->> 'path') FROM messages, json_each(files) WHERE files IS NOT NULL`).
		Scan(document{&paths})
	return paths, s.failure("read", err)
}
