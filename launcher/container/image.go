package container

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/containerd/errdefs"
	"github.com/moby/moby/client"
	"github.com/testcontainers/testcontainers-go"

	"github.com/conform/conform/launcher/internal/program"
)

// An image that conform builds has this repository and label, and the run's name as its tag.
const builtRepository, builtLabel = "conform-adapter", "conform.built"

// obtainImage leaves an image's id in r.Image, since a tag could move during the run.
func (r *run) obtainImage(ctx context.Context) error {
	if r.Image == "" {
		if err := r.build(ctx); err != nil {
			return err
		}
	}
	image, err := r.docker.ImageInspect(ctx, r.Image)
	if errdefs.IsNotFound(err) {
		r.Status("Pulling " + r.Image)
		if err = r.provider.PullImage(ctx, r.Image); err == nil {
			image, err = r.docker.ImageInspect(ctx, r.Image)
		}
	}
	if err != nil {
		return fmt.Errorf("cannot get the image %s: %w\nCheck its name and tag, and build it or `docker login` to its registry", r.Image, err)
	}
	r.Image = image.ID
	if r.Command == nil && len(image.Config.Entrypoint)+len(image.Config.Cmd) == 0 {
		return errors.New("the image has no ENTRYPOINT or CMD: add one, or a command under container")
	}
	return nil
}

func (r *run) build(ctx context.Context) (err error) {
	r.Status("Building " + r.Dockerfile)
	r.steps.began = time.Now()
	r.Image, err = r.provider.BuildImage(ctx, &testcontainers.ContainerRequest{
		Labels: map[string]string{builtLabel: "true"},
		FromDockerfile: testcontainers.FromDockerfile{
			Context: r.Context, Dockerfile: r.Dockerfile, Repo: builtRepository, Tag: r.name(),
			BuildLogWriter: io.MultiWriter(r.BuildLog, &r.steps),
		},
	})
	if err != nil {
		return fmt.Errorf("%w: %s", program.ErrBuild, strings.ReplaceAll(err.Error(), "build image: ", ""))
	}
	return nil
}

// steps notes the image that each step of a build gives. Those of an earlier stage, or of a
// build that fails, get no tag and are no parent of the result.
type steps struct {
	began time.Time
	ids   []string
	// container is that of the last step that ran a command.
	container string
}

var stepResult = regexp.MustCompile(`(?m)^ ---> (Running in )?([0-9a-f]{12})$`)

// Write is given one whole message of the engine's at a time.
func (s *steps) Write(message []byte) (int, error) {
	for _, match := range stepResult.FindAllSubmatch(message, -1) {
		if id := string(match[2]); match[1] == nil {
			s.ids = append(s.ids, id)
		} else {
			s.container = id
		}
	}
	return len(message), nil
}

// removeSteps spares a step that was pulled, is tagged, or came from the cache of an earlier build.
func (r *run) removeSteps(ctx context.Context) {
	if r.steps.container != "" {
		// The engine takes a moment to end an interrupted step, which holds on to its image.
		r.watch(ctx, r.steps.container)()
	}
	for _, id := range slices.Backward(r.steps.ids) {
		image, err := r.docker.ImageInspect(ctx, id)
		if err != nil || len(image.RepoTags)+len(image.RepoDigests) > 0 {
			continue
		}
		if created, err := time.Parse(time.RFC3339Nano, image.Created); err == nil && created.After(r.steps.began) {
			r.removeImage(ctx, id)
		}
	}
}

// removeImage also removes its untagged parents, and nothing that is in use.
func (r *run) removeImage(ctx context.Context, image string) {
	_, _ = r.docker.ImageRemove(ctx, image, client.ImageRemoveOptions{PruneChildren: true})
}
