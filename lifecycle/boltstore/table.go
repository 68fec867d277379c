package boltstore

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"go.etcd.io/bbolt"
)

// table is two buckets: all holds JSON by id, and open is a set of ids, so that recovery
// does not read the whole past.
type table[Row any] struct {
	name      string
	all, open []byte
}

func (t table[Row]) put(db *bbolt.DB, id string, row Row, open bool) error {
	encoded, err := json.Marshal(row)
	if err != nil {
		return err
	}
	return db.Update(func(tx *bbolt.Tx) error {
		if err := tx.Bucket(t.all).Put([]byte(id), encoded); err != nil {
			return err
		}
		if !open {
			return tx.Bucket(t.open).Delete([]byte(id))
		}
		return tx.Bucket(t.open).Put([]byte(id), []byte{})
	})
}

func (t table[Row]) get(db *bbolt.DB, id string) (row Row, found bool, err error) {
	err = db.View(func(tx *bbolt.Tx) error {
		encoded := tx.Bucket(t.all).Get([]byte(id))
		if encoded == nil {
			return nil
		}
		err := json.Unmarshal(encoded, &row)
		found = err == nil
		return err
	})
	return row, found, err
}

func (t table[Row]) listOpen(db *bbolt.DB, sequence func(Row) int64) (rows []Row, err error) {
	err = db.View(func(tx *bbolt.Tx) error {
		return tx.Bucket(t.open).ForEach(func(id, _ []byte) error {
			var row Row
			if err := json.Unmarshal(tx.Bucket(t.all).Get(id), &row); err != nil {
				return fmt.Errorf("%s %s: %w", t.name, id, err)
			}
			rows = append(rows, row)
			return nil
		})
	})
	slices.SortFunc(rows, func(a, b Row) int { return cmp.Compare(sequence(a), sequence(b)) })
	return rows, err
}
