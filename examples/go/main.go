// To run it, make the folder a Go module, and generate the SDK into it with `pulumi package add`.
package main

import "github.com/pulumi/pulumi/sdk/v3/go/pulumi"

func main() {
	pulumi.Run(program)
}
