import { X } from 'lucide-react';
import { createContext, type ReactNode, useContext, useEffect, useState } from 'react';
import { Button, IconButton } from './button';

interface Message {
  text: string;
  isError?: boolean;
  undo?(): void;
}

export type Notify = (message: Message) => void;

const SHOWN_MS = 8_000;
const NotifyContext = createContext<Notify>(() => {});

export function useNotify(): Notify {
  return useContext(NotifyContext);
}

/** Shows the latest message. An error stays until it is closed. */
export function ToastProvider({ children }: { children: ReactNode }): ReactNode {
  const [message, setMessage] = useState<Message | null>(null);
  useEffect(() => {
    if (!message || message.isError) return;
    const timer = setTimeout(() => setMessage(null), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [message]);

  const undo = (): void => {
    setMessage(null);
    message?.undo?.();
  };
  return (
    <NotifyContext value={setMessage}>
      {children}
      <section
        aria-label="Notifications"
        aria-live="polite"
        className="fixed right-4 bottom-12 z-30 ml-4 max-w-md"
      >
        {message && (
          <div className="flex items-center gap-2 rounded-lg border border-line-strong bg-surface py-2 pr-2 pl-3.5 shadow-xl">
            <p className={message.isError ? 'text-critical' : undefined}>{message.text}</p>
            {message.undo && <Button onClick={undo}>Undo</Button>}
            <IconButton label="Close" onClick={() => setMessage(null)}>
              <X />
            </IconButton>
          </div>
        )}
      </section>
    </NotifyContext>
  );
}
