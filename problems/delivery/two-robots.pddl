(define (problem task)
  (:domain delivery)
  (:objects
    ada - robot
    gym - room
    towel - item
    max - robot
    sauna - room
    bucket - item
    load0 load1 - load)
  (:init
    (can-add ada load0 load1)
    (can-add max load0 load1)
    (carrying ada towel)
    (door gym sauna)
    (door sauna gym)
    (has-load ada load1)
    (has-load max load0)
    (item-at bucket sauna)
    (robot-at ada gym)
    (robot-at max sauna))
  (:goal (and (item-at towel sauna) (item-at bucket gym))))
