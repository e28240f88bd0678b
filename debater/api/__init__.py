"""What programs call: it wires the other layers together. Its public names are in `debater` itself."""
