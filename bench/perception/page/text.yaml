# All that the page says. A design replaces any of it under `text`, to add a consent form or to
# translate it. A line break starts a paragraph, and {name} is filled in.

language: en
title: Speech perception study
code: Type the code that you were given. If you have none, make one up, but do not use your name. The same code lets you go on later.
code_hint: Use letters, digits, - and _.
continue: Continue
welcome: |
  Welcome. This study asks you to recognise spoken words.
  It has {trials} short trials, in {blocks} blocks with breaks between them. You may stop at any time.
  Your answers are kept in this browser, so you lose none if you reload the page.
welcome_back: Welcome back. You have answered {done} of {trials} trials, and they are kept.
volume: |
  Please sit somewhere quiet, put on headphones, and turn the volume down.
  You will hear a hiss. Raise the volume until it is fairly loud but still comfortable.
volume_again: Is the hiss fairly loud, but comfortable?
play_again: Play it again
beeps: Keep the volume as it is from now on. Next, count some quiet beeps.
how_many: How many beeps did you hear?
check_failed: That was not the right number. Please check your headphones, and set the volume again.
instructions: Each trial plays one short clip, once. Then choose the word that was said.
practice: First come {count} trials for practice, which do not count.
start: The test begins now. Please watch the screen throughout each clip.
question: Which word was said?
none: None of these
confirm: Confirm
too_slow: Please answer more quickly.
confidence: How sure are you? 1 is not sure, and 5 is very sure.
break: You have finished block {block} of {blocks}. Take a break, and go on when you are ready.
not_played: The clip did not play to its end. Check your connection, and keep this page in view.
try_again: Try again
sending: Sending your answers. Please wait.
sent: Thank you. Your answers have been sent, and you may close this page.
not_sent: Your answers could not be sent. Try again, or save them and give the file to the researcher.
finished: Thank you. Please save your answers, and give the file to the researcher.
save: Save my answers
saved: Your answers are in your downloads, as {file}. Please give that file to the researcher.
next_viewer: Start for someone else
other_tab: This study is now open in another tab. Please go on there.
failed: "The study has stopped, perhaps because this browser forbids it to store your answers: {error}"
