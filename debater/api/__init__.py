"""What programs call: it wires the other layers together."""
