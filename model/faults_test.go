package model

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"kafkamc/explore"
)

// standard is the usual setup on the newest Kafka.
func standard() Config {
	return Config{
		RF: 3, MinISR: 2, ELR: true, Records: 2, Protocol: newestProtocol(),
		Producer: Producer{Acks: AcksAll, Idempotence: true, Retries: 1000, MaxInFlight: 5},
	}
}

// One event may strike several brokers. That must be what the same faults give one after the other.
func TestStrikesCompose(t *testing.T) {
	forScenarios(t, 60, []size{{3, 2, 2}}, func(t *testing.T, c scenario, random *rand.Rand) {
		t.Helper()
		kind := oneOf(random, Crash, Partition, PowerLoss, DiskLoss, TornRoll, Restart)
		f, m := &faults[kind], c.model(NoReduction)
		walk(m, initial(m), random, func(s *State) {
			together, inTurn := *s, *s
			for b := range (s.Brokers() &^ BrokerID(3).set()).All {
				ways := f.ways(&m.kafka, &together, Step{Action: f.action, Broker: b}, nil)
				if !s.Replica(b).up || len(ways) == 0 {
					continue
				}
				step := f.strike(&m.kafka, &together, oneOf(random, ways...))
				inTurn.budget[kind]++
				inTurn, _, _ = m.Successor(&inTurn, func(taken Step) bool { return taken == step })
			}
			if together != inTurn {
				t.Fatalf("%s on two brokers gives\n%+v\nand in turn\n%+v", kind, together, inTurn)
			}
		})
	})
}

func TestWhatIsNotDeclaredIsNotReduced(t *testing.T) {
	reduced := func(o Options) bool {
		o.Reduction = KeepViolations
		m := New(standard(), o)
		return m.merges != nil || m.loose != 0 || m.outlines || len(slices.Concat(m.filters[:]...)) > 0
	}
	crash := FaultSet{Crash: 1}
	if !reduced(Options{Faults: crash}) {
		t.Fatal("a crash is not reduced")
	}
	for _, reads := range []Facts{Everything, Outcomes | 1<<15} {
		if reduced(Options{Faults: crash, Reads: reads}) {
			t.Errorf("a property that reads %b is reduced", reads)
		}
	}
	declared := faults[Crash].effects
	defer func() { faults[Crash].effects = declared }()
	for _, faults[Crash].effects = range []effects{0, stopsBroker | 1<<15} {
		if reduced(Options{Faults: crash}) {
			t.Errorf("a fault with the effects %b is reduced", faults[Crash].effects)
		}
	}
}

func TestNoReductionTakesKafkasStepsAsTheyAre(t *testing.T) {
	forWalks(t, NoReduction, func(t *testing.T, m *Model, s *State, _ *rand.Rand) {
		t.Helper()
		var k kafka
		var want []State
		k = newKafka(m.kafka.config, func(Step) { want = append(want, k.next) })
		k.steps(s)
		got := successors(m, s)
		for i := range got {
			m.Canonical(&got[i])
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%d successors of %+v, and Kafka has %d or others", len(got), *s, len(want))
		}
	})
}

func TestValidate(t *testing.T) {
	for want, spoil := range map[string]func(*Config, *Options){
		"RF must be 1 to 5, not 0":       func(c *Config, _ *Options) { c.RF = 0 },
		"RF must be 1 to 5, not 6":       func(c *Config, _ *Options) { c.RF = 6 },
		"Records must be 1 to 3, not 0":  func(c *Config, _ *Options) { c.Records = 0 },
		"Records must be 1 to 3, not 4":  func(c *Config, _ *Options) { c.Records = 4 },
		"MinISR must be at least 1":      func(c *Config, _ *Options) { c.MinISR = 0 },
		"Acks must be":                   func(c *Config, _ *Options) { c.Producer.Acks = 3 },
		"Retries must be at least 0":     func(c *Config, _ *Options) { c.Producer.Retries = -1 },
		"MaxInFlight must be at least 1": func(c *Config, _ *Options) { c.Producer.MaxInFlight = 0 },
		"is no Reaction":                 func(c *Config, _ *Options) { c.Producer.OnSequenceError = 9 },
		"Idempotence needs AcksAll":      func(c *Config, _ *Options) { c.Producer.Acks = Acks1 },
		"need Idempotence":               func(c *Config, _ *Options) { c.Producer.Idempotence, c.Producer.FirstAlone = false, true },
		"count of crash must be 0 to 6":  func(_ *Config, o *Options) { o.Faults[Crash] = 8 },
		"there is no Reduction 4":        func(_ *Config, o *Options) { o.Reduction = 4 },
	} {
		config, options := standard(), Options{}
		spoil(&config, &options)
		if err := errors.Join(config.Validate(), options.Validate()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
}

func TestASearchOfWhatDoesNotFitSeesAnOverflow(t *testing.T) {
	large := standard()
	large.RF = MaxRF + 1
	for _, m := range []*Model{New(large, Options{Reduction: KeepVerdicts}), New(standard(), Options{Faults: FaultSet{Crash: 8}})} {
		s := initial(m)
		var w explore.Writer
		m.Canonical(&s)
		m.Pack(&s, &w)
		if m.Unpack(explore.NewReader(w.Words()), &s); !s.Overflowed() || s.Budget() != (FaultSet{}) {
			t.Errorf("got %+v", s)
		}
	}
}
