# Every public name. `__init__.py` reads this list.
from .animation import Animation as Animation
from .animation import animate as animate
from .animation import poses as poses
from .authoring.clear.video import clear_video as clear_video
from .errors import DeviceError as DeviceError
from .errors import FaceError as FaceError
from .errors import MissingExtraError as MissingExtraError
from .errors import SpeechError as SpeechError
from .errors import TalkheadError as TalkheadError
from .errors import TalkheadWarning as TalkheadWarning
from .face.face import Face as Face
from .motion.pose import Pose as Pose
from .motion.profile import Profile as Profile
from .outputs.displays.display import Display as Display
from .outputs.displays.framebuffer import Framebuffer as Framebuffer
from .outputs.displays.panel import Panel as Panel
from .outputs.displays.screen import Screen as Screen
from .outputs.displays.terminal import Terminal as Terminal
from .outputs.displays.window import Window as Window
from .outputs.files.save import save as save
from .playback.events import Event as Event
from .playback.head import Head as Head
from .playback.paired_head import PairedHead as PairedHead
from .playback.schedule import QueueFullError as QueueFullError
from .playback.sound_stream import SoundStream as SoundStream
from .playback.speaker import Speaker as Speaker
from .playback.utterance import Utterance as Utterance
from .rect import Rect as Rect
from .render.frame import Frame as Frame
from .render.renderer import Renderer as Renderer
from .speech.audio import Audio as Audio
from .speech.listen.listener import Listener as Listener
from .speech.speech import Speech as Speech
from .speech.voices import speak as speak

__version__: str
