(define (problem task)
  (:domain blocks)
  (:objects
    tin jar - block)
  (:init
    (arm-empty)
    (clear tin)
    (on tin jar)
    (on-table jar))
  (:goal (and (on jar tin))))
