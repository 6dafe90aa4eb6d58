package fault

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func TestFamiliesCoverTheirSetsAndNoOthers(t *testing.T) {
	all := Bounds{Caps: Set{Rebalance: 3, Restart: 3, Crash: 2, Partition: 3, DiskLoss: 1}, Total: 3}.Sets()
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		density := random.Float64()
		sets := slices.DeleteFunc(slices.Clone(all), func(Set) bool { return random.Float64() > density })
		var members []Set
		for _, family := range Families(sets) {
			members = append(members, family.Sets()...)
		}
		slices.SortFunc(members, Set.Compare)
		if members = slices.Compact(members); !slices.Equal(members, sets) {
			t.Fatalf("seed %d: the families of %v have %v", seed, sets, members)
		}
	}
}

func TestAProductIsOneFamily(t *testing.T) {
	const stops, moves Kinds = 1<<Restart | 1<<Crash, 1<<Rebalance | 1<<Restart | 1<<Crash | 1<<Partition
	for _, family := range []Family{{{stops, 1}, {moves, 1}}, {{1 << Drop, 1}, {moves, 2}}, {{moves, 3}}, nil} {
		if got := Families(family.Sets()); !reflect.DeepEqual(got, []Family{family}) {
			t.Errorf("%v became %v", family, got)
		}
	}
}
