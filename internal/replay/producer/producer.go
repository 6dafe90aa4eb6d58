package producer

import (
	"slices"
	"sync"
)

// Producer is an application that sends each record to one partition once, and remembers what it is told.
type Producer struct {
	*Application
	partition Partition
	sent      []string

	mu      sync.Mutex
	reports []Report
}

// StartProducer runs the driver for one partition.
func (d Driver) StartProducer(config Config, partition Partition) (p *Producer, err error) {
	p = &Producer{partition: partition}
	p.Application, err = d.Start(config, func(at Partition, r Report) {
		p.mu.Lock()
		defer p.mu.Unlock()
		if at == partition {
			p.reports = append(p.reports, r)
		}
	})
	return p, err
}

// Started reports whether any record has been handed over.
func (p *Producer) Started() bool { return p.sent != nil }

// Has reports whether the record has been handed over.
func (p *Producer) Has(record string) bool { return slices.Contains(p.sent, record) }

// Offer hands a record to the client, or lets its next attempt go if the client has it already.
func (p *Producer) Offer(record string) error {
	if p.Has(record) {
		return p.Retry(p.partition, record)
	}
	p.sent = append(p.sent, record)
	return p.Send(p.partition, record)
}

// Refresh has the client ask for metadata.
func (p *Producer) Refresh() error { return p.say("refresh", p.partition, "-") }

// Forget makes it as if a record had never been handed over.
func (p *Producer) Forget(record string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sent = slices.DeleteFunc(p.sent, func(sent string) bool { return sent == record })
	p.reports = slices.DeleteFunc(p.reports, func(r Report) bool { return r.Record == record })
}

// Reports lists the outcomes so far, in the order that the application got them.
func (p *Producer) Reports() []Report {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.reports)
}

// Open lists the records that the client is still trying to deliver.
func (p *Producer) Open() []string {
	reports := p.Reports()
	return slices.DeleteFunc(slices.Clone(p.sent), func(record string) bool {
		return slices.ContainsFunc(reports, func(r Report) bool { return r.Record == record })
	})
}

// Flush offers each open record again, and reports whether there was none.
func (p *Producer) Flush() (idle bool, err error) {
	open := p.Open()
	for _, record := range open {
		if err := p.Offer(record); err != nil {
			return false, err
		}
	}
	return len(open) == 0, nil
}
