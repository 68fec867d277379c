package container

import (
	"archive/tar"
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/containerd/errdefs"
	moby "github.com/moby/moby/api/types/container"
	"github.com/moby/moby/api/types/mount"
	"github.com/moby/moby/client"

	"github.com/conform/conform/launcher/internal/program"
)

const (
	runLabel, roleLabel  = "conform.run", "conform.role"
	lifeRole, keeperRole = "adapter", "keeper"
	// keeperMount is where the keeper has the run's scratch folder.
	keeperMount = "/conform"
)

// name is the port of the run's lease.
func (r *run) name() string { return fmt.Sprint(r.lease.Addr().(*net.TCPAddr).Port) }

// createKeeper makes a container that is never started. Through it the engine can remove files
// that our user may not, and a later run can find them.
func (r *run) createKeeper(ctx context.Context) error {
	ctx, cancel := uninterrupted(ctx)
	defer cancel()
	scratch := filepath.Dir(r.Shared)
	_, err := r.create(ctx, keeperRole, nil, mount.Mount{Source: scratch, Target: keeperMount})
	switch {
	case err == nil:
		return nil
	case errdefs.IsInvalidArgument(err) && strings.Contains(err.Error(), scratch):
		return fmt.Errorf("the container engine cannot see this machine's folder %s: set TMPDIR to one that it has at the same path", scratch)
	case strings.Contains(err.Error(), "reaper"):
		return fmt.Errorf("cannot start Ryuk, the reaper of testcontainers: %w\nSet TESTCONTAINERS_RYUK_DISABLED=true to do without it", err)
	default:
		return fmt.Errorf("the container engine cannot make a container: %w", err)
	}
}

// Remove implements program.Image.
func (r *run) Remove() {
	defer r.close()
	ctx, cancel := uninterrupted(context.Background())
	defer cancel()
	r.removeRuns(ctx, func(name string) bool { return name == r.name() })
	r.removeSteps(ctx)
}

// removeAbandoned cleans up after each conform that was killed. One that lives still holds its lease.
func (r *run) removeAbandoned(ctx context.Context) {
	r.removeRuns(ctx, func(name string) bool {
		lease, err := net.Listen("tcp", "127.0.0.1:"+name)
		if err == nil {
			_ = lease.Close()
		}
		return err == nil || name == r.name()
	})
}

// removeRuns does what it can. What is left, the next run tries again.
func (r *run) removeRuns(ctx context.Context, ended func(name string) bool) {
	// The keeper goes after all that may still write to its folder.
	for _, role := range []string{lifeRole, keeperRole} {
		containers, _ := r.docker.ContainerList(ctx, client.ContainerListOptions{
			All: true, Filters: client.Filters{}.Add("label", runLabel, roleLabel+"="+role),
		})
		for _, c := range containers.Items {
			if !ended(c.Labels[runLabel]) {
				continue
			}
			if role == keeperRole {
				r.removeFolder(ctx, c)
			}
			_, _ = r.docker.ContainerRemove(ctx, c.ID, client.ContainerRemoveOptions{Force: true, RemoveVolumes: true})
		}
	}
	images, _ := r.docker.ImageList(ctx, client.ImageListOptions{
		Filters: client.Filters{}.Add("reference", builtRepository).Add("label", builtLabel),
	})
	for _, image := range images.Items {
		for _, tag := range image.RepoTags {
			if name, ours := strings.CutPrefix(tag, builtRepository+":"); ours && ended(name) {
				r.removeImage(ctx, tag)
			}
		}
	}
}

// removeFolder has the engine copy an empty file over the shared folder, which removes all that
// is in it, whoever owns that, and needs no program in the image.
func (r *run) removeFolder(ctx context.Context, keeper moby.Summary) {
	for _, folder := range keeper.Mounts {
		if folder.Destination != keeperMount || !strings.HasPrefix(filepath.Base(folder.Source), program.ScratchPrefix) {
			continue
		}
		var archive bytes.Buffer
		files := tar.NewWriter(&archive)
		_ = files.WriteHeader(&tar.Header{Name: filepath.Base(r.Shared)})
		_ = files.Close()
		_, _ = r.docker.CopyToContainer(ctx, keeper.ID, client.CopyToContainerOptions{
			DestinationPath: keeperMount, Content: &archive, AllowOverwriteDirWithFile: true,
		})
		_ = os.RemoveAll(folder.Source)
	}
}
