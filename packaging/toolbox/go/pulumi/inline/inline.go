// Package inline runs a Go program on the real engine through the Automation API.
// Pulumi's language host for Go is no published Go module.
package inline

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optpreview"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// Run does what the command line says, to the stack "dev" of the project in the working folder.
func Run(program pulumi.RunFunc) {
	if err := run(context.Background(), program, os.Args[len(os.Args)-1]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, program pulumi.RunFunc, command string) error {
	stack, err := auto.SelectStackLocalSource(ctx, "dev", ".", auto.Program(program))
	if err != nil {
		return err
	}
	switch command {
	case "up":
		_, err = stack.Up(ctx)
	case "expect-no-changes":
		_, err = stack.Preview(ctx, optpreview.ExpectNoChanges())
	default:
		err = fmt.Errorf("%s is neither up nor expect-no-changes", command)
	}
	return err
}
