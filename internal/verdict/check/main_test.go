package check_test

import (
	"testing"

	"github.com/azscalesim/azscalesim/internal/proptest"
)

func TestMain(m *testing.M) { proptest.Main(m) }
