// A Connect Four robot: one servo swings a chute over a column, and another lets one disc go.
// Run `fourseer live --play red --robot PORT`. docs/robot.md has the wiring and the protocol.
const int CHUTE = 9, GATE = 10;                        // the servos' pins
const int ANGLES[] = {30, 50, 70, 90, 110, 130, 150};  // the chute's, for columns 1 to 7
const int PARKED = 0, GATE_SHUT = 0, GATE_OPEN = 60;

void turn(int pin, int angle, int milliseconds) {  // a servo wants a pulse every 20 ms
  for (int passed = 0; passed < milliseconds; passed += 20) {
    digitalWrite(pin, HIGH);
    delayMicroseconds(map(angle, 0, 180, 544, 2400));
    digitalWrite(pin, LOW);
    delay(18);
  }
}

void setup() {
  Serial.begin(115200);
  pinMode(CHUTE, OUTPUT);
  pinMode(GATE, OUTPUT);
  turn(GATE, GATE_SHUT, 300);
}

void loop() {
  if (!Serial.available()) return;
  String line = Serial.readStringUntil('\n');
  line.trim();
  if (line == "PING") {
    Serial.println("READY");
  } else if (line.startsWith("DROP ")) {
    unsigned column = line.substring(5).toInt();
    if (column < 1 || column > sizeof ANGLES / sizeof *ANGLES || line != "DROP " + String(column)) {
      Serial.println("ERROR no such column");
      return;
    }
    turn(CHUTE, ANGLES[column - 1], 600);
    turn(GATE, GATE_OPEN, 300);
    turn(GATE, GATE_SHUT, 300);
    turn(CHUTE, PARKED, 600);
    Serial.println("DONE");
  }  // GAME_OVER WIN, LOSS or DRAW and NEW_GAME need no answer: add a dance here
}
