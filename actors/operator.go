package actors

import (
	"github.com/wizard/wizard/actors/internal/operator"
	"github.com/wizard/wizard/supervision"
)

// OperatorName is the name of the Operator on every node. It is wiring.
const OperatorName = operator.Name

// Operator returns the actor that answers `wizard admin` for this node. It is wiring.
func Operator(env *Env) supervision.Spec {
	return operator.Spec(operator.Deps{Clients: env.shared().clients, Board: env.Board})
}
