package live

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"

	"kafkamc/internal/settings"
	"kafkamc/internal/text/names"
)

// topicsPerRequest keeps one answer near a megabyte: a topic has some 35 configs, with synonyms.
const topicsPerRequest = 250

// describeTopics reads the named topic, or else all but the internal ones, in order of name.
func describeTopics(ctx context.Context, admin *kadm.Client, named string) ([]settings.ClusterTopic, error) {
	details, err := listTopics(ctx, admin, named)
	if err != nil {
		return nil, err
	}
	var topics []settings.ClusterTopic
	for batch := range slices.Chunk(details.Names(), topicsPerRequest) {
		configs, err := admin.DescribeTopicConfigs(ctx, batch...)
		if errors.Is(err, kerr.TopicAuthorizationFailed) {
			return nil, denied("DescribeConfigs", named)
		} else if err != nil {
			return nil, err
		}
		for _, name := range batch {
			topic, err := newTopic(details[name], configs)
			if named == "" && errors.Is(err, kerr.UnknownTopicOrPartition) {
				continue // deleted since it was listed
			} else if err != nil {
				return nil, fmt.Errorf("topic %q: %w", name, err)
			}
			topics = append(topics, topic)
		}
	}
	if len(topics) == 0 {
		return nil, errors.New("there is no topic to check, or none that this user may describe")
	}
	return topics, nil
}

func listTopics(ctx context.Context, admin *kadm.Client, named string) (kadm.TopicDetails, error) {
	if named == "" {
		return admin.ListTopics(ctx)
	}
	details, err := admin.ListTopicsWithInternal(ctx, named)
	if errors.Is(err, kerr.TopicAuthorizationFailed) {
		return nil, denied("Describe", named)
	} else if err != nil {
		return nil, err
	}
	detail, listed := details[named]
	if !listed || errors.Is(detail.Err, kerr.UnknownTopicOrPartition) || errors.Is(detail.Err, kerr.InvalidTopicException) {
		return nil, unknownTopic(ctx, admin, named)
	}
	return kadm.TopicDetails{named: detail}, nil
}

func unknownTopic(ctx context.Context, admin *kadm.Client, named string) error {
	if all, err := admin.ListTopics(ctx); err == nil {
		if near, ok := names.Nearest(named, all.Names()); ok {
			return fmt.Errorf("there is no topic %q; did you mean %q?", named, near)
		}
	}
	return fmt.Errorf("there is no topic %q", named)
}

func denied(operation, named string) error {
	if named == "" {
		return fmt.Errorf("access denied: this user lacks the %s permission on some topic; grant it, or pick one with --topic",
			operation)
	}
	return fmt.Errorf("access denied: this user lacks the %s permission on topic %q", operation, named)
}

func newTopic(detail kadm.TopicDetail, configs kadm.ResourceConfigs) (settings.ClusterTopic, error) {
	topic := settings.ClusterTopic{Name: detail.Topic, Configs: map[string]string{}}
	if detail.Err != nil {
		return topic, detail.Err
	}
	// A topic is as durable as its weakest partition.
	for _, partition := range detail.Partitions {
		if topic.RF == 0 || len(partition.Replicas) < topic.RF {
			topic.RF = len(partition.Replicas)
		}
	}
	resource, err := configs.On(detail.Topic, func(r *kadm.ResourceConfig) error { return r.Err })
	for _, config := range resource.Configs {
		if config.Value != nil && !config.Sensitive {
			topic.Configs[config.Key] = *config.Value
		}
	}
	return topic, err
}
