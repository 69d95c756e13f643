(define (problem task)
  (:domain blocks)
  (:objects
    block1 block2 block3 - block)
  (:init
    (arm-empty)
    (clear block1)
    (clear block3)
    (on block1 block2)
    (on-table block2)
    (on-table block3))
  (:goal (and (on block2 block3))))
