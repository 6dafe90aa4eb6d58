package cluster

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"kafkamc/internal/replay/install"
)

// clusterID can be fixed because the nodes of two clusters never meet.
const clusterID = "a2Fma2FtYy1yZXBsYXkwMQ"

// Launch starts a node's process and does not wait for it to serve. An empty disk is formatted.
func (c *Cluster) Launch(id Node) error {
	if c.Running(id) {
		return fmt.Errorf("%s is running already", id)
	}
	if _, err := os.Stat(c.DataDir(id)); err != nil {
		if err := c.formatBroker(id); err != nil {
			return err
		}
	}
	jvm, err := c.startJVM(id, "kafka.Kafka", propertiesFile)
	if err != nil {
		return fmt.Errorf("cannot start %s: %w", id, err)
	}
	c.nodes[id].jvm, c.nodes[id].stopped = jvm, false
	return nil
}

// startJVM runs in the node's folder, so that log.dirs can be relative. Kafka would split a full path at any
// comma in it.
func (c *Cluster) startJVM(id Node, args ...string) (*install.Process, error) {
	cmd := c.config.Kafka.Command(args...)
	cmd.Dir = c.dir(id)
	return install.Start(cmd, filepath.Join(cmd.Dir, logFile))
}

// formatBroker writes the only file that a broker needs from kafka-storage.sh, which saves starting a JVM.
func (c *Cluster) formatBroker(id Node) error {
	if err := os.Mkdir(c.DataDir(id), 0o755); err != nil {
		return err
	}
	meta := Properties{"version": "1", "cluster.id": clusterID, "node.id": fmt.Sprint(int(id))}
	return meta.Write(filepath.Join(c.DataDir(id), "meta.properties"))
}

// formatVoter runs kafka-storage.sh, which also fixes the cluster's features.
func (c *Cluster) formatVoter(ctx context.Context, id Node) error {
	args := []string{"kafka.tools.StorageTool", "format", "-t", clusterID, "-c", propertiesFile}
	switch {
	case c.since(4, 0) && c.config.ELR:
		args = append(args, "--feature", "eligible.leader.replicas.version=1")
	case c.since(4, 0):
		args = append(args, "--feature", "eligible.leader.replicas.version=0")
	}
	for _, feature := range c.config.Features {
		args = append(args, "--feature", feature)
	}
	tool, err := c.startJVM(id, args...)
	if err != nil {
		return err
	}
	defer tool.Kill()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-tool.Exited():
	}
	if err := tool.Err(); err != nil {
		return fmt.Errorf("cannot format the storage of %s: %w", id, err)
	}
	return nil
}

// Running reports whether a node's process exists.
func (c *Cluster) Running(id Node) bool { return c.nodes[id].jvm != nil && c.nodes[id].jvm.Running() }

// Kill ends a node's process with SIGKILL.
func (c *Cluster) Kill(id Node) {
	n := c.nodes[id]
	n.stopped = true
	if n.jvm != nil {
		n.jvm.Kill()
	}
}

// Terminate starts a node's controlled shutdown, and does not wait for it.
func (c *Cluster) Terminate(id Node) error {
	c.nodes[id].stopped = true
	if err := c.nodes[id].jvm.Terminate(); err != nil {
		return fmt.Errorf("cannot send SIGTERM to %s: %w", id, err)
	}
	return nil
}

// Pause freezes a node's process, or lets it go on.
func (c *Cluster) Pause(id Node, paused bool) error { return c.nodes[id].jvm.Pause(paused) }

// Err reports a node that has exited by itself.
func (c *Cluster) Err() error {
	for id, n := range c.nodes {
		if n.stopped || n.jvm == nil {
			continue
		}
		if err := n.jvm.Err(); err != nil {
			return fmt.Errorf("%s ended with %w", Node(id), err)
		}
	}
	return nil
}

// Close kills every node. It leaves Config.Dir to the caller.
func (c *Cluster) Close() {
	for id := range c.nodes {
		c.Kill(Node(id))
	}
}
