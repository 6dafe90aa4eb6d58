package pipelines

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"kafkamc/internal/replay/links"
	"kafkamc/internal/replay/proxy"
	"kafkamc/pipeline/model"
)

// A leader is a member of the group that subscribes to nothing. As the first to join, it computes every assignment,
// and no rebalance ends before it has rejoined. So the trace decides both who gets what, and when.
type leader struct {
	addr       string
	id         string
	generation int32
}

// sessionTimeout is long enough for no session to end by itself.
const sessionTimeout = 10 * time.Minute

func ask[R kmsg.Response](ctx context.Context, addr string, request kmsg.Request) (response R, _ error) {
	answer, err := proxy.Ask(ctx, addr, request)
	if err != nil {
		return response, err
	}
	return answer.(R), nil
}

// join returns when the rebalance has ended, unless it only gets an id for a new member.
func join(ctx context.Context, addr, memberID string) (*kmsg.JoinGroupResponse, error) {
	request := kmsg.NewPtrJoinGroupRequest()
	request.Version, request.Group, request.MemberID, request.ProtocolType = 5, group, memberID, "consumer"
	request.SessionTimeoutMillis, request.RebalanceTimeoutMillis = int32(sessionTimeout.Milliseconds()), int32(sessionTimeout.Milliseconds())
	request.Protocols = []kmsg.JoinGroupRequestProtocol{{Name: "range", Metadata: new(kmsg.ConsumerMemberMetadata).AppendTo(nil)}}
	return ask[*kmsg.JoinGroupResponse](ctx, addr, request)
}

func newMemberID(ctx context.Context, addr string) (id string, err error) {
	err = links.Until(ctx, func() (bool, error) {
		// The first search for the coordinator creates its topic.
		if _, err := proxy.Ask(ctx, addr, &kmsg.FindCoordinatorRequest{CoordinatorKey: group}); err != nil {
			return false, err
		}
		response, err := join(ctx, addr, "")
		if err == nil && response.ErrorCode == kerr.MemberIDRequired.Code {
			id = response.MemberID
		}
		return id != "", err
	})
	return id, err
}

// assign ends a rebalance. owners has the client id of each partition's owner.
func (l *leader) assign(ctx context.Context, owners []string) error {
	joined, err := join(ctx, l.addr, l.id)
	if err != nil || joined.ErrorCode != 0 {
		return fmt.Errorf("the group's leader cannot rejoin: %w", cmp.Or(err, kerr.ErrorForCode(joined.ErrorCode)))
	}
	request := kmsg.NewPtrSyncGroupRequest()
	l.generation = joined.Generation
	request.Version, request.Group, request.MemberID, request.Generation = 3, group, l.id, l.generation
	for _, member := range joined.Members {
		topic := kmsg.ConsumerMemberAssignmentTopic{Topic: input}
		for p, owner := range owners {
			if strings.HasPrefix(member.MemberID, owner+"-") {
				topic.Partitions = append(topic.Partitions, int32(p))
			}
		}
		var assignment kmsg.ConsumerMemberAssignment
		if topic.Partitions != nil {
			assignment.Topics = append(assignment.Topics, topic)
		}
		request.GroupAssignment = append(request.GroupAssignment, kmsg.SyncGroupRequestGroupAssignment{MemberID: member.MemberID, MemberAssignment: assignment.AppendTo(nil)})
	}
	synced, err := ask[*kmsg.SyncGroupResponse](ctx, l.addr, request)
	if err != nil {
		return err
	}
	return kerr.ErrorForCode(synced.ErrorCode)
}

// commit gives the group its offsets, which any member may do.
func (l *leader) commit(ctx context.Context, offsets model.Offsets) error {
	topic := kmsg.OffsetCommitRequestTopic{Topic: input}
	for partition, offset := range wire(offsets) {
		topic.Partitions = append(topic.Partitions, kmsg.OffsetCommitRequestTopicPartition{Partition: partition, Offset: offset, LeaderEpoch: -1})
	}
	request := &kmsg.OffsetCommitRequest{Version: 7, Group: group, MemberID: l.id, Generation: l.generation, Topics: []kmsg.OffsetCommitRequestTopic{topic}}
	response, err := proxy.Ask(ctx, l.addr, request)
	if err != nil {
		return err
	}
	return kerr.ErrorForCode(codeOf(response))
}

// members has the group's member ids, each of which starts with its client id.
func (l *leader) members(ctx context.Context) (ids []string, rebalancing bool, _ error) {
	response, err := ask[*kmsg.DescribeGroupsResponse](ctx, l.addr, &kmsg.DescribeGroupsRequest{Version: 4, Groups: []string{group}})
	if err != nil {
		return nil, false, err
	}
	for _, member := range response.Groups[0].Members {
		ids = append(ids, member.MemberID)
	}
	return ids, response.Groups[0].State == "PreparingRebalance", nil
}

// evict removes the members whose id starts so, as the end of a session does.
func (l *leader) evict(ctx context.Context, prefix string) error {
	ids, _, err := l.members(ctx)
	for _, id := range ids {
		if err == nil && strings.HasPrefix(id, prefix) {
			_, err = proxy.Ask(ctx, l.addr, &kmsg.LeaveGroupRequest{Version: 2, Group: group, MemberID: id})
		}
	}
	return err
}

// disturb has another member come and go.
func (l *leader) disturb(ctx context.Context) error {
	id, err := newMemberID(ctx, l.addr)
	if err != nil {
		return err
	}
	go join(ctx, l.addr, id) //nolint:errcheck // It is answered with an error once the member has left.
	return cmp.Or(links.Until(ctx, func() (bool, error) {
		_, rebalancing, err := l.members(ctx)
		return rebalancing, err
	}), l.evict(ctx, id))
}
