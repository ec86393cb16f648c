// Runs a sketch on simavr's Uno, and types each further argument into its serial port.
// Prints what comes back, and "pin PIN MICROSECONDS" whenever a servo's pulse changes.
#include <avr_ioport.h>
#include <avr_uart.h>
#include <sim_avr.h>
#include <sim_elf.h>
#include <stdio.h>
#include <stdlib.h>

#define MHZ 16
static avr_t *avr;
static avr_cycle_count_t busy_at;

static void print_byte(avr_irq_t *irq, uint32_t byte, void *unused) { putchar(byte); }

static void print_pulse(avr_irq_t *irq, uint32_t high, void *pin) {
  static long last;
  long width = (avr->cycle - busy_at) / MHZ;
  busy_at = avr->cycle;
  if (high || width > 5000 || width < 400 || labs(width + 10000 * (long)pin - last) < 30) return;
  last = width + 10000 * (long)pin;
  printf("pin %ld %ld\n", (long)pin, width);
}

static void run_until_quiet(void) {
  for (busy_at = avr->cycle; avr->cycle - busy_at < 30000 * MHZ;)
    if (avr_run(avr) == cpu_Crashed) exit(1);
}

int main(int count, char **arguments) {
  elf_firmware_t firmware = {.frequency = MHZ * 1000000};
  if (elf_read_firmware(arguments[1], &firmware)) return 1;
  avr = avr_make_mcu_by_name("atmega328p");
  avr_init(avr);
  avr_load_firmware(avr, &firmware);
  uint32_t flags = 0, uart = AVR_IOCTL_UART_GETIRQ('0');
  avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &flags);
  avr_irq_register_notify(avr_io_getirq(avr, uart, UART_IRQ_OUTPUT), print_byte, NULL);
  for (long pin = 9; pin <= 10; pin++) {
    avr_irq_t *level = avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ('B'), pin - 8);
    avr_irq_register_notify(level, print_pulse, (void *)pin);
  }
  run_until_quiet();
  for (int index = 2; index < count; index++) {
    for (char *letter = arguments[index]; *letter; letter++)
      avr_raise_irq(avr_io_getirq(avr, uart, UART_IRQ_INPUT), *letter);
    run_until_quiet();
  }
}
