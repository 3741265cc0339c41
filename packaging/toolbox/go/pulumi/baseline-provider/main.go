// The benchmark's baseline: a provider for Database alone, on Pulumi's Go SDK.
//
// It is what anyone would write: one request for each operation, over connections that it reuses.
// With BASELINE_FLOOR set it answers a read at once and calls nothing, which shows the engine's own cost.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"path"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"
)

type database struct {
	ID     string `json:"id,omitempty"`
	Name   string `json:"name"`
	Status string `json:"status,omitempty"`
}

type provider struct {
	rpc.UnimplementedResourceProviderServer
	client  *http.Client
	project string
	floor   bool
}

var marshalling = plugin.MarshalOptions{KeepUnknowns: true, KeepSecrets: true}

func (p *provider) send(ctx context.Context, method, suffix string, body []byte, reply any) error {
	target := os.Getenv("AC_API_URL") + "/v1/projects/" + url.PathEscape(p.project) + "/databases" + suffix
	request, err := http.NewRequestWithContext(ctx, method, target, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+os.Getenv("AC_TOKEN"))
	request.Header.Set("Content-Type", "application/json")
	response, err := p.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	if response.StatusCode >= 300 {
		return fmt.Errorf("%s: %s", response.Status, content)
	}
	if reply == nil {
		return nil
	}
	return json.Unmarshal(content, reply)
}

func (p *provider) state(found database) (string, *structpb.Struct, error) {
	outputs := map[string]any{"projectId": p.project, "name": found.Name, "databaseId": found.ID, "status": found.Status}
	encoded, err := plugin.MarshalProperties(resource.NewPropertyMapFromMap(outputs), marshalling)
	return p.project + "/database/" + found.ID, encoded, err
}

func (p *provider) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{Version: "0.1.0"}, nil
}

// Serves our own schema, so that the language host does the same work for both.
func (p *provider) GetSchema(context.Context, *rpc.GetSchemaRequest) (*rpc.GetSchemaResponse, error) {
	schema, err := os.ReadFile(os.Getenv("BASELINE_SCHEMA"))
	return &rpc.GetSchemaResponse{Schema: string(schema)}, err
}

func (p *provider) Configure(_ context.Context, request *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	p.project = request.Args.Fields["projectId"].GetStringValue()
	return &rpc.ConfigureResponse{AcceptSecrets: true}, nil
}

func (p *provider) Check(_ context.Context, request *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	inputs, err := plugin.UnmarshalProperties(request.News, marshalling)
	if err != nil {
		return nil, err
	}
	if !inputs["name"].IsString() {
		return &rpc.CheckResponse{Failures: []*rpc.CheckFailure{{Property: "name", Reason: "must be a string"}}}, nil
	}
	inputs["projectId"] = resource.NewProperty(p.project)
	checked, err := plugin.MarshalProperties(inputs, marshalling)
	return &rpc.CheckResponse{Inputs: checked}, err
}

func (p *provider) Diff(_ context.Context, request *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	if request.Olds.Fields["name"].GetStringValue() == request.News.Fields["name"].GetStringValue() {
		return &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_NONE}, nil
	}
	return &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_SOME, Replaces: []string{"name"}}, nil
}

func (p *provider) create(ctx context.Context, name string) (created database, err error) {
	body, err := json.Marshal(database{Name: name})
	if err == nil {
		err = p.send(ctx, http.MethodPost, "", body, &created)
	}
	return created, err
}

func (p *provider) Create(ctx context.Context, request *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	created, err := p.create(ctx, request.Properties.Fields["name"].GetStringValue())
	if err != nil {
		return nil, err
	}
	id, outputs, err := p.state(created)
	return &rpc.CreateResponse{Id: id, Properties: outputs}, err
}

func (p *provider) Read(ctx context.Context, request *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	if p.floor {
		return &rpc.ReadResponse{Id: request.Id, Properties: request.Properties, Inputs: request.Inputs}, nil
	}
	var found database
	if err := p.send(ctx, http.MethodGet, "/"+path.Base(request.Id), nil, &found); err != nil {
		return nil, err
	}
	id, outputs, err := p.state(found)
	return &rpc.ReadResponse{Id: id, Properties: outputs, Inputs: request.Inputs}, err
}

func (p *provider) Delete(ctx context.Context, request *rpc.DeleteRequest) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, p.send(ctx, http.MethodDelete, "/"+path.Base(request.Id), nil, nil)
}

func main() {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}
	handle, err := rpcutil.ServeWithOptions(rpcutil.ServeOptions{Init: func(server *grpc.Server) error {
		rpc.RegisterResourceProviderServer(server, &provider{client: client, floor: os.Getenv("BASELINE_FLOOR") != ""})
		return nil
	}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(handle.Port)
	if err := <-handle.Done; err != nil {
		log.Fatal(err)
	}
}
